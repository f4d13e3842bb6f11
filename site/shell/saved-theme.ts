/** A blocking script of its own, so that the first paint has the chosen theme. */

import { applySavedTheme } from "./theme";

applySavedTheme();
