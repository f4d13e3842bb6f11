/** The entry point of the single file, which holds the wasm as base64. */

import { spawnInBrowser } from "../../wasm/browser-thread";
import { Compiler } from "../../wasm/compiler";
import { compileModule } from "../../wasm/module";
import { applySavedTheme, themeButton } from "../shell/theme";
import { byId } from "../ui/dom";
import { startPage } from "./page";

applySavedTheme();
byId("header-tools").append(themeButton());

const base64 = (byId("wasm") as HTMLTemplateElement).content.textContent;
const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
const compiler = compileModule(bytes).then((module) => new Compiler(module, spawnInBrowser));
void startPage(() => compiler, undefined);
