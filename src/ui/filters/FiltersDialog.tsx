import type { ReactNode } from 'react';
import { Dialog } from '../controls/Dialog';
import { useTrace } from '../state/store';
import { MessageFields } from './MessageFields';
import { RuleList } from './RuleList';
import { SavedViews } from './SavedViews';
import './filters.css';

export default function FiltersDialog(): ReactNode {
  const { counts } = useTrace().info;
  return (
    <Dialog title="Filters and saved views">
      <div className="filters">
        <RuleList />
        <MessageFields hasMessages={counts.messages + counts.collectives > 0} />
        <SavedViews />
      </div>
    </Dialog>
  );
}
