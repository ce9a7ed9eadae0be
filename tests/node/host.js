// A host made of the official MCP Apps bridge. The test gives it `callTool`, which reaches the real server.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.showCard = async (html, input, result) => {
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  document.body.replaceChildren(frame);
  /** @type {import("@modelcontextprotocol/ext-apps/app-bridge").McpUiHostContext} */
  const hostContext = {
    theme: "dark",
    timeZone: "UTC",
    displayMode: "inline",
    availableDisplayModes: ["inline", "fullscreen"],
  };
  const bridge = new AppBridge(
    null,
    { name: "test", version: "1" },
    { serverTools: {}, openLinks: {} },
    { hostContext },
  );
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  bridge.onerror = (error) => reportError(error);
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onopenlink = async ({ url }) => {
    window.opened = url;
    return {};
  };
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode });
  await window.bridge?.close();
  if (!frame.contentWindow) throw new Error("The frame has no window.");
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await initialized;
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
  window.bridge = bridge;
};
