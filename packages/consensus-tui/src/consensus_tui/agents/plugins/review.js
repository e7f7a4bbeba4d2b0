import { spawn } from "node:child_process";

const TOOL = "submit_plan";
const DESCRIPTION =
  "Send a plan to Consensus for the user's review, and wait for the verdict. " +
  "Build the plan only if the answer says that it is approved.";
const RULE = `When you have written a plan, send all of it with ${TOOL} before you build any of it.`;
const PLAN = { type: "string", description: "The whole plan, in markdown, under one heading" };

// Runs a hook, and gives what it printed. Anything but a clean exit is a failure.
function run([program, ...words], event, signal, showRemark) {
  return new Promise((resolve, reject) => {
    const hook = spawn(program, words, { signal });
    let answer = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => (answer += text));
    hook.stderr.setEncoding("utf8").on("data", (text) => showRemark(text.trim()));
    hook.on("error", reject);
    hook.on("close", (status, killedBy) =>
      status === 0 ? resolve(answer) : reject(new Error(`the hook ended with ${killedBy ?? status}`)),
    );
    hook.stdin.on("error", () => {}); // The handlers above report a hook that has ended.
    hook.stdin.end(JSON.stringify(event));
  });
}

// Gives the verdict on a plan. A failure is no approval.
async function review(event, signal, showRemark) {
  try {
    return JSON.parse(await run(COMMANDS.hook, { tool_name: TOOL, ...event }, signal, showRemark));
  } catch (error) {
    return { approved: false, message: `${UNDECIDED} The review failed: ${error.message}` };
  }
}

// Gives the guard's reason to stop a tool call, if it has one. A failure is a reason.
async function objection(event, signal, showRemark) {
  if (!(COMMANDS.guard && GUARDED.includes(event.tool_name))) return undefined;
  try {
    const answer = await run(COMMANDS.guard, event, signal, showRemark);
    return answer ? JSON.parse(answer).reason : undefined;
  } catch (error) {
    return `Consensus could not allow this call: ${error.message}. Tell your user.`;
  }
}
