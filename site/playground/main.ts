/** The entry point of the site's playground. */

import { loadCompiler } from "./load-compiler";
import { startPage } from "./page";

void startPage(loadCompiler, new URL("..", import.meta.url));
