// Signing in and out. The page stays as it was meanwhile, so nothing that was typed is lost.

import { get, send } from "./api.js";
import { h } from "./dom.js";
import { acting, closeDialogs, field, form } from "./widgets.js";

const HINT = "It is the value of SMARTCRAWLER_TOKEN, or else in the file named token in the server's directory.";

export function guardSession(main) {
  const signOut = document.getElementById("sign-out");
  // A failure shows in the view, which asks the same server.
  const offerSignOut = () => get("api/server").then((server) => (signOut.hidden = !server.needs_token), () => {});
  signOut.addEventListener("click", acting(() => send("DELETE", "api/session").then(() => location.reload())));
  addEventListener("signedin", offerSignOut);
  addEventListener("signedout", () => {
    signOut.hidden = true;
    if (!main.hidden) askForToken(main);
  });
  offerSignOut();
}

function askForToken(main) {
  const token = h("input", { name: "token", type: "password", required: true });
  const submit = async () => {
    await send("POST", "api/session", { token: token.value });
    gate.remove();
    main.hidden = false;
    dispatchEvent(new Event("signedin"));
  };
  const gate = h("main", h(".card.slim", h("h1", "Sign in"), form(field("Token", token, HINT), h("button.primary", "Sign in"), submit)));
  closeDialogs();
  main.hidden = true;
  main.after(gate);
  token.focus();
}
