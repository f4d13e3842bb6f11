/** What an embed's frame and its host page say to each other. Each side checks who sent a message. */

export type Theme = "light" | "dark";

/** From the frame, once it has something to show and whenever its content's height changes. */
export interface SizeMessage {
  gfxc: "size";
  height: number;
}

/** From the host page. */
export interface ThemeMessage {
  gfxc: "theme";
  theme: Theme;
}

export function isTheme(value: unknown): value is Theme {
  return value === "light" || value === "dark";
}
