import {
  Autocomplete, Button, Checkbox, FormControl, FormControlLabel, FormLabel, InputAdornment, MenuItem, Radio, RadioGroup, Rating, Slider,
  Step, StepLabel, Stepper, Switch, TextField, ToggleButton, ToggleButtonGroup, Typography,
} from '@mui/material';
import { DatePicker, LocalizationProvider, TimePicker } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import dayjs from 'dayjs';
import { useState } from 'react';
import { ports, products, statuses } from './shared/data.js';

export function OrderForm({ toast }) {
  const [size, setSize] = useState('20');
  const [missing, setMissing] = useState(false);
  function submit(event) {
    event.preventDefault();
    const reference = new FormData(event.target).get('reference');
    setMissing(!reference);
    if (reference) toast(`Order ${reference} placed`);
  }
  return <LocalizationProvider dateAdapter={AdapterDayjs}>
    <Stepper activeStep={1} sx={{ mb: 4, maxWidth: 1000 }}>
      {['Account', 'Cargo', 'Payment'].map(step => <Step key={step}><StepLabel>{step}</StepLabel></Step>)}
    </Stepper>
    <form className="columns" noValidate onSubmit={submit}>
      <TextField name="reference" label="Reference" required error={missing} helperText={missing ? 'Enter a reference' : 'Printed on the invoice'} />
      <TextField label="Weight" type="number" defaultValue={120} slotProps={{ input: { endAdornment: <InputAdornment position="end">kg</InputAdornment> } }} />
      <Autocomplete options={ports} renderInput={params => <TextField {...params} label="Port" />} />
      <Autocomplete multiple options={products} defaultValue={products.slice(0, 2)} renderInput={params => <TextField {...params} label="Products" />} />
      <TextField select label="Status" defaultValue="Pending">{statuses.map(status => <MenuItem key={status} value={status}>{status}</MenuItem>)}</TextField>
      <TextField label="Note" multiline />
      <DatePicker label="Due date" defaultValue={dayjs('2026-03-16')} />
      <TimePicker label="Pickup time" />
      <FormControl>
        <FormLabel id="freight">Freight</FormLabel>
        <RadioGroup row aria-labelledby="freight" defaultValue="Sea">
          {['Sea', 'Rail', 'Air'].map(way => <FormControlLabel key={way} value={way} label={way} control={<Radio />} disabled={way === 'Air'} />)}
        </RadioGroup>
      </FormControl>
      <ToggleButtonGroup exclusive value={size} onChange={(_, value) => setSize(value)}>
        <ToggleButton value="20">20 ft</ToggleButton><ToggleButton value="40">40 ft</ToggleButton>
      </ToggleButtonGroup>
      <div><Typography>Deposit (%)</Typography><Slider defaultValue={30} step={10} marks valueLabelDisplay="auto" /></div>
      <div><Typography>Priority</Typography><Rating defaultValue={2} /></div>
      <FormControlLabel control={<Switch defaultChecked />} label="Insure the cargo" />
      <FormControlLabel control={<Checkbox />} label="Allow partial delivery" />
      <div><Button type="submit" variant="contained">Place order</Button> <Button disabled>Save draft</Button></div>
    </form>
  </LocalizationProvider>;
}
