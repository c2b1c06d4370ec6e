// A form made of MUI's components. Confirming it reports React's state.
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import {
  Autocomplete, Button, Checkbox, Dialog, DialogActions, DialogContent, DialogTitle, FormControl, FormControlLabel,
  InputLabel, MenuItem, Select, Slider, Snackbar, Stack, Switch, TextField, Typography,
} from '@mui/material';
import { DatePicker, LocalizationProvider } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import dayjs from 'dayjs';

function Booking() {
  const [form, setForm] = useState({ guest: '', room: '', city: null, extras: [], breakfast: false, news: true, budget: 20, arrival: null, departure: null });
  const [step, setStep] = useState('editing');
  const set = (key, value) => setForm(before => ({ ...before, [key]: value }));
  const confirm = () => {
    report(Object.values(form).map(value => (dayjs.isDayjs(value) ? value.format('YYYY-MM-DD') : value)).join('; '));
    setStep('booked');
  };
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Stack spacing={1} sx={{ width: 420 }}>
        <TextField label="Guest" required value={form.guest} onChange={event => set('guest', event.target.value)} />
        <FormControl>
          <InputLabel id="room">Room</InputLabel>
          <Select labelId="room" label="Room" value={form.room} onChange={event => set('room', event.target.value)}>
            {['Single', 'Double', 'Suite'].map(room => <MenuItem key={room} value={room}>{room}</MenuItem>)}
          </Select>
        </FormControl>
        <Autocomplete options={['Lagos', 'Lima', 'Lisbon', 'Oslo']} value={form.city} onChange={(_, city) => set('city', city)}
          renderInput={input => <TextField {...input} label="City" />} />
        <Autocomplete multiple options={['Cot', 'Parking', 'Sauna']} value={form.extras} onChange={(_, extras) => set('extras', extras)}
          renderInput={input => <TextField {...input} label="Extras" />} />
        <FormControlLabel label="Breakfast" control={<Checkbox checked={form.breakfast} onChange={(_, on) => set('breakfast', on)} />} />
        <FormControlLabel label="Newsletter" control={<Switch checked={form.news} onChange={(_, on) => set('news', on)} />} />
        <Typography id="budget">Budget</Typography>
        <Slider aria-labelledby="budget" step={5} valueLabelDisplay="auto" value={form.budget} onChange={(_, budget) => set('budget', budget)} />
        <DatePicker label="Arrival" value={form.arrival} onChange={day => set('arrival', day)} />
        <DatePicker label="Departure" referenceDate={dayjs('2030-03-01')} value={form.departure} onChange={day => set('departure', day)} />
        <Button variant="contained" onClick={() => setStep('asking')}>Book</Button>
      </Stack>
      <Dialog open={step === 'asking'} onClose={() => setStep('editing')}>
        <DialogTitle>Book this room?</DialogTitle>
        <DialogContent>{form.room} in {form.city}</DialogContent>
        <DialogActions>
          <Button onClick={() => setStep('editing')}>Cancel</Button>
          <Button onClick={confirm}>Confirm</Button>
        </DialogActions>
      </Dialog>
      <Snackbar open={step === 'booked'} message="Room booked" />
    </LocalizationProvider>
  );
}

createRoot(document.querySelector('main')).render(<Booking />);
