// A second click would send a form again and drop the first answer, which may hold a new key.
const RESEND_AFTER_MS = 10_000;
const sentAt = new Map();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (Date.now() - (sentAt.get(form) ?? 0) < RESEND_AFTER_MS) event.preventDefault();
  else sentAt.set(form, Date.now());
});

window.addEventListener("pageshow", () => sentAt.clear());

// A button or link with aria-keyshortcuts is pressed by that key. A held key presses it once.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || sentAt.size) return;
  if (event.target.closest("input, textarea, select")) return;
  document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`)?.click();
});
