// For life inside Airflow's frame: its theme, and links that its sandbox would keep from opening.
"use strict";

{
  const host = frameElement?.ownerDocument;

  // Airflow names its theme in a class of its root, and keeps the user's choice under "theme".
  const follow = () => {
    const isOn = (name) => (host ? host.documentElement.classList.contains(name) : localStorage.theme === name);
    document.documentElement.style.colorScheme = ["dark", "light"].find(isOn) ?? "";
  };
  follow();

  // Each form is sent alone, so what was typed into another would be lost.
  addEventListener("submit", (event) => {
    const typed = [...document.querySelectorAll("input[data-edit]")].find(
      (field) => field.form !== event.target && field.value !== field.defaultValue,
    );
    // The frame itself may show no dialog.
    if (typed && !parent.confirm(`“${typed.value}” is not saved, and will be lost. Go on?`)) event.preventDefault();
  });

  if (host) {
    new MutationObserver(follow).observe(host.documentElement, { attributeFilter: ["class"] });

    // The frame may neither open a tab nor replace Airflow's page, and news sites refuse to be shown in it.
    // Airflow's own page may do both.
    addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='http' i], a[target=_top]");
      const target = link?.origin === location.origin ? link.target : "_blank";
      if (link && target) {
        event.preventDefault();
        Object.assign(host.createElement("a"), { href: link.href, target, rel: "noreferrer" }).click();
      }
    });
  }
}
