// Requests to our server.

import { lasting, passing } from "./memory.js";

// Every tab shows the draft of a comment or a reply, so any of them may be the one to try again.
const POSTS_DRAFT = /^POST .*\/(threads|replies|build\/comments)$/;

export class Refusal extends Error {
  constructor(message, status, answer) {
    super(`${message[0].toUpperCase()}${message.slice(1)}.`);
    Object.assign(this, { status, answer });
  }
}

/** Give an answer's JSON or text, or throw a Refusal whose message can be shown. */
export async function request(url, { method, body, headers } = {}) {
  let response;
  let answer;
  try {
    response = await fetch(url, {
      method: method ?? (body ? "POST" : "GET"),
      body: body && JSON.stringify(body),
      headers: { ...(body && { "Content-Type": "application/json" }), ...headers },
    });
    const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
    answer = await (isJson ? response.json() : response.text());
  } catch {
    throw new Refusal("the server cannot be reached; nothing that you typed is lost", 0);
  }
  if (response.ok) return answer;
  const message = answer.Plain ?? answer.Error ?? `the server answered ${response.status}`;
  throw new Refusal(message, response.status, answer);
}

/**
 * Make a call such as "POST /api/plans". If its answer is lost, the same call keeps its
 * idempotency key, even over a reload, so that trying again cannot post twice.
 */
export async function call(route, body = {}) {
  const [method, url] = route.split(" ");
  const text = JSON.stringify(body);
  const attempts = POSTS_DRAFT.test(route) ? lasting : passing;
  const earlier = attempts.get(route);
  const key = earlier?.text === text ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  // An API key is not to be left in the browser's storage.
  if (!body.Key && !body.secret) attempts.set(route, { text, key });
  try {
    const answer = await request(url, { method, body, headers: { "Idempotency-Key": key } });
    attempts.set(route, null);
    return answer;
  } catch (refusal) {
    if (refusal.status >= 400 && refusal.status < 500) attempts.set(route, null);
    throw refusal;
  }
}
