import Choices from "choices.js";
import choicesStyle from "choices.js/public/assets/styles/choices.css";
import noUiSlider from "nouislider";
import sliderStyle from "nouislider/dist/nouislider.css";

document.getElementById("app").innerHTML = `<style>${choicesStyle}${sliderStyle}</style><div id=track style=margin:40px></div>
  <select id=state><option value=off>Inactive<option value=on>Active</select>`;
new Choices("#state");
window.slider = noUiSlider.create(document.getElementById("track"), { start: 0, step: 1, range: { min: 0, max: 1000 } });
