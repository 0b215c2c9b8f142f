// The replies of a game's build, as in docs/build-interface.md, and the answers of the HTTP API.

export interface Named {
  name: string;
  title: string;
}

export interface Column extends Named {
  unit: "count" | "ticks";
}

export interface GameOption extends Named {
  preset: number;
  min: number;
  max: number;
  choices: string[];
  modes: string[];
}

export interface Control {
  name: string;
  kind: "button" | "axis" | "pointer";
  keys: string | null;
  negative_keys: string | null;
  pad: string | null;
  min: number;
  max: number;
  columns: number;
  rows: number;
}

export interface Asset {
  name: string;
  kind: "data" | "image" | "sound" | "font";
  address: number;
  size: number;
}

export interface Descriptor extends Named {
  summary: string | null;
  help?: string;
  version: number;
  tick_rate: number;
  draws: boolean;
  sounds: boolean;
  has_bot: boolean;
  modes: (Named & { min_seats: number; max_seats: number; next?: string })[];
  match_options: GameOption[];
  seat_options: GameOption[];
  controls: Control[];
  columns: Column[];
  mark_kinds: { kind: number; title: string }[];
  assets: Asset[];
}

export type Status = "live" | "finished" | "abandoned" | "interrupted";

export interface Result {
  won_series?: boolean;
  name: string;
  bot: boolean;
  score: number;
  place: number;
  team: number;
  /** The rest may be missing from what 1.0 stored or built. */
  id?: string | null;
  seat?: number;
  left?: boolean;
  took_over_at?: number;
  series_wins?: number;
}

export interface SeatedPlayer extends Result {
  seat: number;
  present: boolean;
  controls: number[];
  outcome?: "playing" | "out" | "lost" | "won";
}

/** A match at one tick. The fields after `mode` are there only when watching. */
export interface Moment {
  tick: number;
  state_hash: string;
  stats: Record<string, number>;
  players: SeatedPlayer[];
  status: Status;
  mode: string;
  started_at: number;
  /** Not from a build that 1.0 made. */
  seats?: number;
  length: number;
  fault: string | null;
}

export interface Mark {
  tick: number;
  seat: number;
  title: string;
}

export interface Setup {
  mode: number;
  seats: number;
  seed: bigint;
  name: string;
  matchOptions: number[];
  seatOptions: number[];
}

export interface Viewer {
  role: "player" | "spectator" | "replay";
  /** A seat, or -1 for all. */
  follow: number;
}

export interface SoundOrder {
  action: "start" | "adjust" | "stop";
  channel: number;
  asset: number;
  loop: boolean;
  volume: number;
  pan: number;
  offset_seconds: number;
}

export interface Game extends Named {
  summary: string | null;
  version: number;
  installed: boolean;
  draws: boolean;
  build: string | null;
  tick_rate: number;
  modes: (Named & { ranked_by: string | null; lowest_wins: boolean; max_seats: number })[];
  columns: Column[];
}

export interface Match {
  id: string;
  game: string;
  version: number;
  build: string | null;
  mode: string;
  options: Record<string, number | string>;
  status: Status;
  source: "online" | "upload" | "import";
  ranked: boolean;
  private: boolean;
  delay: number;
  event: string | null;
  best_of?: number;
  series_over?: boolean;
  disqualified?: boolean;
  starts_in?: number;
  stalled_for?: number;
  started_at: string;
  ticks: number;
  tick_rate: number;
  score: number;
  spectators: number;
  derived?: { tick: number };
  stats: Record<string, number>;
  players: Result[];
}

/** The answer of /api/watch. */
export interface Followed {
  match: Match | null;
  wins: { name: string; wins: number }[];
  next: string | null;
  caster: boolean;
}

/** A match as this viewer may see it: ahead of its delay, if they are its `caster`. */
export interface View {
  match: Match;
  caster: boolean;
}

/** The exports of the site's own WebAssembly module, which web/site builds. */
export type Site = { memory: WebAssembly.Memory } & Record<
  string,
  (...values: (number | boolean)[]) => number
>;

/** A room, as the HTTP API lists it. */
export interface ListedRoom {
  /** null in a list, if the room is only for those who are invited. */
  code: string | null;
  game: string;
  version: number;
  leader: string | null;
  has_room: boolean;
  event: string | null;
  best_of: number | null;
  reserved_seats: number;
  mode: string;
  phase: string;
  players: number;
  seats: number;
  match: string | null;
}

export interface Join {
  kind: "quick" | "create" | "code";
  code: string;
  name: string;
  mode: number;
  seats: number;
  matchOptions: number[];
  seatOptions: number[];
}

// What web/online/status.c writes. client/online/client.h and common/net/room.h explain each member.

export interface Seat {
  name: string;
  bot: boolean;
  ready: boolean;
  yours: boolean;
  leads: boolean;
  away: boolean;
  server_bot: boolean;
  muted: boolean;
  ping_ms: number;
  reserved: boolean;
  reserved_for: string;
  wins: number;
  /** `change` is what the room's last match did to it, if that counted. */
  rating?: { value: number; provisional: boolean; change?: number };
  options: number[];
}

export interface RoomView {
  code: string;
  mode: string;
  options: number[];
  access: number;
  delay: number;
  /** "" unless you lead. */
  caster: string;
  drop_in: boolean;
  you_lead: boolean;
  organiser: string;
  seatless: boolean;
  match: string;
  planned: boolean;
  event: string;
  best_of: number;
  series_played: number;
  series_over: boolean;
  offers_bots: boolean;
  seats: Seat[];
}

export interface ChatLine {
  kind: "player" | "announcement" | "notice";
  name: string;
  text: string;
}

export interface ClientStatus {
  phase:
    | "connecting"
    | "idle"
    | "asking"
    | "in_room"
    | "playing"
    | "finished"
    | "watching"
    | "reconnecting"
    | "failed";
  problem: string | null;
  /** In whole seconds. */
  countdown: number;
  match: string | null;
  seat: number;
  room?: RoomView;
  chat_total: number;
  chat_kept: number;
  account?: { granted: boolean; text: string };
  network: {
    round_trip_ms: number;
    loss: number;
    rollback_ticks: number;
    stalled: boolean;
    presses_sent: number;
    presses_late: number;
    desyncs: number;
    reconnects: number;
  };
}
