const toast = (client) => (message) =>
  client.tui.showToast({ body: { title: "Consensus", message, variant: "info", duration: 30000 } }).catch(() => {});

export const Consensus = async ({ client, directory: cwd }) => ({
  // Adding the MCP server here leaves the person's own settings, and their comments, untouched.
  config: async (config) => {
    config.mcp = { consensus: { type: "local", command: COMMANDS.mcp }, ...config.mcp };
  },
  "experimental.chat.system.transform": async (_, { system }) => {
    system.push(RULE);
  },
  "tool.execute.before": async ({ tool, sessionID }, { args }) => {
    const event = { session_id: sessionID, cwd, tool_name: tool, tool_input: args };
    const reason = await objection(event, undefined, toast(client));
    if (reason) throw new Error(reason);
  },
  tool: {
    [TOOL]: {
      description: DESCRIPTION,
      args: { plan: PLAN },
      async execute({ plan }, { sessionID, directory, abort, agent }) {
        const event = { session_id: sessionID, cwd: directory, plan };
        const { approved, message } = await review(event, abort, toast(client));
        if (approved && agent === "plan") {
          // The latest message decides which agent answers, and the plan agent cannot edit.
          const parts = [{ type: "text", text: "The plan is approved in Consensus. Build it." }];
          await client.session.prompt({ path: { id: sessionID }, body: { agent: "build", noReply: true, parts } });
        }
        return message;
      },
    },
  },
});
