// Requests to our server.

import { passing } from "./memory.js";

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
  throw new Refusal(answer.Error ?? `the server answered ${response.status}`, response.status, answer);
}

/**
 * Make a call such as "POST /api/plans". If its answer is lost, the same call keeps its
 * idempotency key, even over a reload, so that trying again cannot post twice.
 */
export async function call(route, body = {}) {
  const [method, url] = route.split(" ");
  const text = JSON.stringify(body);
  const earlier = passing.get(route);
  const key = earlier?.text === text ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  // An API key is not to be left in the browser's storage.
  if (!body.Key && !body.secret) passing.set(route, { text, key });
  try {
    const answer = await request(url, { method, body, headers: { "Idempotency-Key": key } });
    passing.set(route, null);
    return answer;
  } catch (refusal) {
    if (refusal.status >= 400 && refusal.status < 500) passing.set(route, null);
    throw refusal;
  }
}
