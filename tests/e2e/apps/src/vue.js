import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";

window.state = reactive({ title: "", count: 0, tags: [], plan: "free", seats: "", tasks: [], draft: "" });

createApp({
  setup: () => ({ s: window.state }),
  template: `
    <label>Title <input v-model.lazy.trim="s.title"></label>
    <label>Count <input type="number" v-model.number="s.count"></label>
    <label>Tags <select multiple v-model="s.tags"><option>a</option><option>b</option><option>c</option></select></label>
    <label><input type="radio" value="free" v-model="s.plan">Free</label>
    <label><input type="radio" value="team" v-model="s.plan">Team</label>
    <label v-if="s.plan === 'team'">Seats <input v-model="s.seats"></label>
    <input placeholder="New task" v-model="s.draft" @keyup.enter="s.tasks.push(s.draft); s.draft = ''">
    <ul><li v-for="task in s.tasks">{{ task }}</li></ul>`,
}).mount("#app");
