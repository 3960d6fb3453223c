window.$ = window.jQuery = require("jquery");
require("jquery-ui/dist/jquery-ui.js");

$("#app").html(`
  <style>.ui-selectmenu-menu, .ui-autocomplete, .ui-datepicker { position: absolute; background: #fff }
    .ui-selectmenu-menu:not(.ui-selectmenu-open), .ui-datepicker { display: none } #order li { height: 40px }</style>
  <label for="speed">Speed</label><select id="speed"><option>Slow</option><option>Fast</option></select>
  <label>City <input id="city"></label><label>Day <input id="day"></label>
  <ul id="order"><li>One</li><li>Two</li><li>Three</li></ul>`);
$("#speed").selectmenu();
$("#city").autocomplete({ source: ["Oslo", "Osaka", "Lima"] });
$("#day").datepicker({ defaultDate: new Date(2027, 1, 1), dateFormat: "yy-mm-dd", showAnim: "" });
$("#order").sortable();
