import Autocomplete from '@mui/material/Autocomplete';
import MenuItem from '@mui/material/MenuItem';
import Slider from '@mui/material/Slider';
import Stack from '@mui/material/Stack';
import TextField from '@mui/material/TextField';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import { TimeField } from '@mui/x-date-pickers/TimeField';
import dayjs from 'dayjs';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

const items = (labels) =>
  labels.map((label) => (
    <MenuItem key={label} value={label}>
      {label}
    </MenuItem>
  ));

function Order({ report }) {
  const [order, setOrder] = useState({
    size: 'Small',
    toppings: ['Ham'],
    city: null,
    tags: ['Urgent'],
    volume: 35,
    time: dayjs('2025-01-01T08:00'),
    day: null,
  });
  report({ ...order, time: order.time?.format('HH:mm'), day: order.day?.format('YYYY-MM-DD') });
  const set = (key, value) => setOrder((old) => ({ ...old, [key]: value }));
  const byEvent = (key) => ({ value: order[key], onChange: ({ target }) => set(key, target.value) });
  const byArgument = (key) => ({ value: order[key], onChange: (_, value) => set(key, value) });
  const labelled = (label) => (params) => <TextField {...params} label={label} />;
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Stack spacing={2} sx={{ width: 400, margin: 2 }}>
        <TextField select label="Size" {...byEvent('size')}>
          {items(['Small', 'Medium', 'Large'])}
        </TextField>
        <TextField
          select
          label="Toppings"
          slotProps={{ select: { multiple: true } }}
          {...byEvent('toppings')}
        >
          {items(['Ham', 'Olives', 'Pepper'])}
        </TextField>
        <Autocomplete
          options={['Osaka East', 'Osaka', 'Oslo']}
          renderInput={labelled('City')}
          {...byArgument('city')}
        />
        <Autocomplete
          multiple
          filterSelectedOptions
          options={['Urgent', 'Gift', 'Fragile']}
          renderInput={labelled('Tags')}
          {...byArgument('tags')}
        />
        <Slider aria-label="Volume" step={5} {...byArgument('volume')} />
        <TimeField label="Time" value={order.time} onChange={(value) => set('time', value)} />
        <DatePicker label="Day" value={order.day} onChange={(value) => set('day', value)} />
      </Stack>
    </LocalizationProvider>
  );
}

export default function mount(root) {
  let latest;
  flushSync(() => createRoot(root).render(<Order report={(order) => (latest = order)} />));
  return () => latest;
}
