// The conformance suite has no option for a token. Loaded with --import, this adds one to each of its requests.
import { subscribe } from "node:diagnostics_channel";

subscribe("undici:request:create", ({ request }) => request.addHeader("authorization", `Bearer ${process.env.TOKEN}`));
