import flatpickr from 'flatpickr';
import $ from 'jquery';
import noUiSlider from 'nouislider';
import select2 from 'select2';
import Sortable from 'sortablejs';
import 'flatpickr/dist/flatpickr.css';
import 'nouislider/dist/nouislider.css';
import 'select2/dist/css/select2.css';
import { categories, ports } from './shared/data.js';

select2(window, $);
$('#port').select2({ data: ports, placeholder: 'Select a port', allowClear: true });
$('#products').select2({
  data: Object.entries(categories).map(([text, items]) => ({ text, children: items.map(item => ({ id: item, text: item })) })),
}).val(['Hex bolts', 'Oak planks']).trigger('change');

flatpickr('#pickup', { enableTime: true, defaultDate: '2026-03-09 10:30' });
flatpickr('#window', { mode: 'range', defaultDate: ['2026-04-06', '2026-04-10'] });

function slider(id, options) {
  noUiSlider.create(document.getElementById(id), options)
    .on('update', values => $(`#${id}-value`).text(values.map(Number).join(' to ')));
}
slider('temperature', { start: 4, step: 1, range: { min: -20, max: 25 } });
slider('budget', { start: [1000, 4000], step: 100, connect: true, range: { min: 0, max: 8000 } });

for (const [id, stops] of [['route', ports.slice(0, 4)], ['spare', ports.slice(4, 7)]]) {
  $(`#${id}`).append(stops.map(stop => $('<li class="stop">').text(stop)));
  Sortable.create(document.getElementById(id), { group: 'stops', animation: 150 });
}

$('form').on('submit', event => {
  event.preventDefault();
  const port = $('#port').val();
  $('#result').text(port ? `Booked from ${port} for ${$('#pickup').val()}.` : 'Choose a port of loading.');
});
