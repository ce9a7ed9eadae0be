// What host.js and the Python test that drives it pass to each other.
import type { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";

type Handler = NonNullable<AppBridge["oncalltool"]>;

declare global {
  interface Window {
    showCard(html: string, input: Record<string, unknown>, result: Awaited<ReturnType<Handler>>): Promise<void>;
    callTool(params: Parameters<Handler>[0]): ReturnType<Handler>;
    bridge?: AppBridge;
    /** The last link that a card asked to open. */
    opened?: string;
  }
}
