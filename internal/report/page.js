"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const files = all(".file");

// The page reads fine without this script, so its controls appear only now.
for (const control of all("#theme, #filter, #keys")) control.hidden = false;

const theme = document.getElementById("theme");
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  theme.textContent = dark ? "Light" : "Dark";
}
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
setTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
theme.addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));

function filter(session) {
  for (const element of all("[data-sessions]")) {
    element.hidden = session !== "" && !element.dataset.sessions.split(" ").includes(session);
  }
  for (const element of all("[data-session]")) {
    element.classList.toggle("muted", session !== "" && element.dataset.session !== session);
  }
  const shown = files.filter((file) => !file.hidden).length;
  document.getElementById("shown").textContent = session === "" ? "" : `${shown} of ${files.length}`;
}
document.getElementById("filter")?.addEventListener("change", (event) => filter(event.target.value));

function visit(file) {
  if (file.hidden) document.querySelector("#filter input").click();
  file.open = true;
  file.scrollIntoView();
  file.querySelector("summary").focus({ preventScroll: true });
  for (const link of all("#files a")) link.ariaCurrent = link.hash === `#${file.id}` ? "true" : null;
}
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#file-"]');
  if (link) setTimeout(() => visit(document.getElementById(link.hash.slice(1))));
});

document.addEventListener("keydown", (event) => {
  const step = { j: 1, k: -1 }[event.key];
  if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
  const shown = files.filter((file) => !file.hidden);
  const inView = (file) => file.getBoundingClientRect().bottom > 0 && file.getBoundingClientRect().top < innerHeight;
  let at = shown.findIndex((file) => file.contains(document.activeElement) && inView(file));
  if (at < 0) at = shown.findLastIndex((file) => file.getBoundingClientRect().top < 20);
  if (shown[at + step]) visit(shown[at + step]);
});
