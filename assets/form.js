// What Streamlit's text boxes lack: a numeric keypad on a phone, and Enter to analyse.
if (!window.formKeys) {
  window.formKeys = true;
  const BOX = ".st-key-form .stTextInput input";

  const askForKeypad = () => {
    for (const box of document.querySelectorAll(`${BOX}:not([inputmode])`)) {
      box.inputMode = "decimal";
      box.enterKeyHint = "go";
    }
  };
  askForKeypad();
  new MutationObserver(askForKeypad).observe(document.body, { childList: true, subtree: true });

  // On release, because the box sends its text when the key goes down.
  document.addEventListener("keyup", (event) => {
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey && event.target.matches(BOX)) {
      document.querySelector(".st-key-analyse button").click();
    }
  });
}
