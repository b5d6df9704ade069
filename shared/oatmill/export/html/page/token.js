// The token. It is kept in sessionStorage, which outlives a reload but not the tab, and which no other tab reads.

// A browser may forbid storage, and the page then only forgets more.
function remembered(storage, name, ...value) {
  try {
    if (value.length) window[storage].setItem(`oatmill-${name}`, ...value);
    return window[storage].getItem(`oatmill-${name}`);
  } catch {
    return null;
  }
}

class Token {
  constructor(onGiven) {
    this.field = byId("token");
    this.field.value = remembered("sessionStorage", "token") ?? "";
    this.field.addEventListener("change", onGiven);
    byId("sign-in").addEventListener("submit", (event) => {
      event.preventDefault();
      onGiven();
    });
    byId("forget").addEventListener("click", () => {
      remembered("sessionStorage", "token", "");
      this.field.value = "";
      history.replaceState(null, "", location.pathname);
      location.reload();
    });
    this.show(Boolean(this.value));
  }

  // People paste it with its scheme, or in the quotes of a shell command.
  get value() {
    return this.field.value.trim().replace(/^["']?(?:Bearer\s+)?|["']$/gi, "");
  }

  headers() {
    if (!/^[ -~]+$/.test(this.value)) throw new Refusal("unauthorized", "The token is missing.", { status: 401 });
    return { Authorization: `Bearer ${this.value}` };
  }

  accept() {
    remembered("sessionStorage", "token", this.value);
    this.show(true);
  }

  refuse() {
    remembered("sessionStorage", "token", "");
    this.show(false, this.value ? "The token is wrong." : "");
    this.field.focus();
  }

  show(isAccepted, fault = "") {
    byId("sign-in").hidden = isAccepted;
    byId("forget").hidden = !isAccepted;
    byId("token-fault").textContent = fault;
    this.field.setAttribute("aria-invalid", Boolean(fault));
  }
}
