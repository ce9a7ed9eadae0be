// What `relaycore/server/pages/devices.py` sends.
import type { Role, Timestamp } from "../types.js";

export interface Device {
  id: string;
  /** A "service" is an OAuth client that the installer has made, and that acts for no member. */
  kind: "device" | "agent" | "person" | "service";
  /** What an adult has called it or, until then, an OAuth client's own name. */
  label: string | null;
  member_id: string | null;
  member: string | null;
  /** Such as "iphone". */
  hardware: string | null;
  browser: string | null;
  created_at: Timestamp;
  /** To within an hour. */
  used_at: Timestamp | null;
  connected: boolean;
  is_this: boolean;
}

export interface Member {
  id: string;
  name: string;
  /** Null for somebody who was only learned from talk. */
  role: Role | null;
  /** Whether a link that signs them in is still unused. */
  is_invited: boolean;
}

export interface DevicesState {
  devices: Device[];
  members: Member[];
  assist: { port: number; is_reached: boolean; refused: string | null } | null;
  satellites: { address: string; state: string; is_connected: boolean }[];
}

/** A link that pairs a display or signs a person in. */
export interface Invitation {
  link: string;
  /** The link's QR code, as a data URI. Null if the link opens only on the hub's own computer. */
  qr: string | null;
  made_at: Timestamp;
  lasts_s: number;
  /** The address of a certificate that the device must be told to trust. */
  certificate: string | null;
}
