import { parentPort } from "node:worker_threads";
import type { Port } from "./protocol";
import { serve } from "./worker";

serve(parentPort as unknown as Port);
