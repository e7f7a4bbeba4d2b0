export default function (pi) {
  pi.on("tool_call", async ({ toolName, input }, context) => {
    const session = context.sessionManager.getSessionId();
    const event = { session_id: session, cwd: context.cwd, tool_name: toolName, tool_input: input };
    const reason = await objection(event, context.signal, (text) => context.ui.notify(text));
    return reason ? { block: true, reason } : undefined;
  });
  pi.registerTool({
    name: TOOL,
    label: "Review in Consensus",
    description: DESCRIPTION,
    promptSnippet: "Send a plan to the user for review",
    promptGuidelines: [RULE],
    parameters: { type: "object", properties: { plan: PLAN }, required: ["plan"] },
    async execute(_, { plan }, signal, onUpdate, context) {
      const result = (text) => ({ content: [{ type: "text", text }], details: {} });
      const event = { session_id: context.sessionManager.getSessionId(), cwd: context.cwd, plan };
      const { message } = await review(event, signal, (text) => onUpdate?.(result(text)));
      return result(message);
    },
  });
}
