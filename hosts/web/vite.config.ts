import { defineConfig } from "vite";

export default defineConfig({
  // GitHub Pages serves it below the repository's name.
  base: "./",
  build: {
    // The page's content security policy allows no `data:` request.
    assetsInlineLimit: 0,
    // The first with `light-dark()`. Rewritten for older ones, it would ignore the chosen theme.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    reportCompressedSize: false,
  },
  worker: { format: "es" },
});
