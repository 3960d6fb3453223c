import { html, LitElement } from "lit";

class TextField extends LitElement {
  render() {
    return html`<label><slot></slot><input @input=${(event) => Object.assign(this, { value: event.target.value })}></label>`;
  }
}

class GuestList extends LitElement {
  static properties = { guests: {} };

  constructor() {
    super();
    this.guests = [];
  }

  render() {
    window.state = this.guests;
    const add = () => {
      this.guests = [...this.guests, this.renderRoot.querySelector("text-field").value];
    };
    return html`<text-field>Guest</text-field><button @click=${add}>Add</button>
      <ul>${this.guests.map((guest) => html`<li>${guest}</li>`)}</ul>`;
  }
}

customElements.define("text-field", TextField);
customElements.define("guest-list", GuestList);
document.getElementById("app").append(new GuestList());
