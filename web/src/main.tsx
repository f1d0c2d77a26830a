import "@mantine/core/styles.layer.css";
import "./shell/global.css";
import { createRoot } from "react-dom/client";
import { settings } from "./settings";
import { App } from "./shell/App";

// Where the library that locks scrolling behind a dialog looks for the nonce of its style tag.
Object.assign(window, { __webpack_nonce__: settings.nonce });

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
