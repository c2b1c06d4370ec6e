npm_install
bundle booking.js calendar.js
