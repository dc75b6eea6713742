import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { alias: { "@": `${import.meta.dirname}/src` } },
  build: {
    // The content security policy refuses fonts inlined as data.
    assetsInlineLimit: 0,
    // The window reads its script from memory, so one large chunk costs little.
    chunkSizeWarningLimit: 900,
  },
});
