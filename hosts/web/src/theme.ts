// Light or dark: the system's, until the user chooses.
import { byId } from "./dom";

const KEY = "aileron-playground-theme-1";

export function connectTheme(): void {
  const [toggle, system] = [byId("theme"), matchMedia("(prefers-color-scheme: dark)")];
  let chosen: string | null = null;
  const show = () => {
    const isDark = chosen === null ? system.matches : chosen === "dark";
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    toggle.ariaPressed = `${isDark}`;
  };
  const withStorage = (use: (storage: Storage) => void) => {
    try {
      use(localStorage);
    } catch {
      // The choice then lasts until the page is closed.
    }
  };
  withStorage((storage) => (chosen = storage.getItem(KEY)));
  toggle.onclick = () => {
    const choice = (chosen = toggle.ariaPressed === "true" ? "light" : "dark");
    withStorage((storage) => storage.setItem(KEY, choice));
    show();
  };
  system.onchange = show;
  show();
}
