import {
  Accordion, AccordionDetails, AccordionSummary, Alert, Breadcrumbs, Card, CardActionArea, CardActions, CardContent, Chip, IconButton, LinearProgress,
  Link, Pagination, Tooltip, Typography,
} from '@mui/material';
import ExpandMoreIcon from '@mui/icons-material/ExpandMore';
import ShareIcon from '@mui/icons-material/Share';
import { RichTreeView } from '@mui/x-tree-view';
import { useState } from 'react';
import { categories, products, questions } from './shared/data.js';

const tree = Object.entries(categories).map(([id, items]) => ({ id, label: id, children: items.map(item => ({ id: item, label: item })) }));

export function Catalog({ toast }) {
  const [page, setPage] = useState(4);
  const [tags, setTags] = useState(['In stock', 'Europe']);
  const product = products[page - 1];
  return <div className="columns">
    <Breadcrumbs><Link href="/">Home</Link><Typography>Catalog</Typography></Breadcrumbs>
    <Alert severity="warning">Timber prices change on 1 April.</Alert>
    <RichTreeView items={tree} defaultExpandedItems={['Plumbing']} checkboxSelection multiSelect />
    <div>
      <div className="row">{tags.map(tag => <Chip key={tag} label={tag} onDelete={() => setTags(tags.filter(other => other !== tag))} />)}</div>
      <Card sx={{ mb: 2 }}>
        <CardActionArea onClick={() => toast(`${product} added to the order`)}>
          <CardContent>
            <Typography variant="h5">{product}</Typography>
            <Typography gutterBottom>Sold in bundles of ten</Typography>
            <LinearProgress variant="determinate" value={page * 7} />
          </CardContent>
        </CardActionArea>
        <CardActions><Tooltip title="Share"><IconButton onClick={() => toast('Link sent')}><ShareIcon /></IconButton></Tooltip></CardActions>
      </Card>
      <Pagination count={products.length} page={page} onChange={(_, next) => setPage(next)} />
    </div>
    <div>
      {questions.map(([question, answer]) => <Accordion key={question}>
        <AccordionSummary expandIcon={<ExpandMoreIcon />}>{question}</AccordionSummary>
        <AccordionDetails>{answer}</AccordionDetails>
      </Accordion>)}
    </div>
  </div>;
}
