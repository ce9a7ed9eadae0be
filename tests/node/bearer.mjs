// The conformance suite has no option for a token. Loaded with --import, this adds one to each of its requests.
import { subscribe } from "node:diagnostics_channel";

subscribe("undici:request:create", (message) => {
  const { request } = /** @type {{ request: { addHeader(name: string, value: string): void } }} */ (message);
  request.addHeader("authorization", `Bearer ${process.env.TOKEN}`);
});
