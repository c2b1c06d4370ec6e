import { Calendar } from 'fullcalendar';
import { ports } from './shared/data.js';

const show = text => { document.querySelector('#chosen').textContent = text; };
const twoDigits = number => String(number).padStart(2, '0');

new Calendar(document.querySelector('#calendar'), {
  now: '2026-03-11T09:00',
  headerToolbar: { left: 'prev,next today', center: 'title', right: 'dayGridMonth,timeGridWeek,listWeek' },
  editable: true,
  dayMaxEvents: 2,
  events: [
    { title: 'Crane maintenance', start: '2026-03-16', end: '2026-03-19' },
    ...ports.map((port, i) => ({ title: `To ${port}`, start: `2026-03-${twoDigits(2 + i * i % 27)}T${twoDigits(7 + i % 10)}:00` })),
  ],
  eventClick: ({ event }) => show(`${event.title}: ${event.start.toDateString()}`),
  dateClick: ({ date }) => show(`New sailing on ${date.toDateString()}`),
}).render();
