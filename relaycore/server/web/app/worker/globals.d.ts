// `relaycore/server/phone/shell.py` defines these ahead of the scripts.

/** Changes whenever any of the files does. */
declare const BUILD: string;
/** The paths of all that the app needs with no network. */
declare const FILES: string[];
/** The translations of what these scripts show, by their English. */
declare const TEXTS: Record<string, string | undefined>;
