import { defineConfig } from "vite";

const api = process.env.RELEVO_PUBLIC_URL ?? "http://127.0.0.1:3000";

export default defineConfig({
  base: "/panel/",
  resolve: { alias: { "@": `${import.meta.dirname}/src` } },
  // The Content-Security-Policy allows no data: fonts.
  build: { assetsInlineLimit: 0, reportCompressedSize: false, modulePreload: { polyfill: false } },
  server: { proxy: { "^/(?!panel)": { target: api, ws: true } } },
});
