import { ChevronDown, EllipsisVertical } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { TraceInfo } from '../../engine/api';
import { commandItem } from '../commands/commands';
import { Menu, type MenuItem } from '../controls/Menu';
import { savableItems } from '../figures/saving';
import { useTrace } from '../state/store';

function exportSections({ timeAxis }: TraceInfo): MenuItem[][] {
  const hasTime = timeAxis !== 'none';
  const cut = commandItem('saveCut');
  return [
    [
      commandItem('saveHtml'),
      hasTime ? cut : { ...cut, label: 'Save as .strobe…' },
      ...(hasTime ? [commandItem('saveChrome')] : []),
    ],
    [...(hasTime ? [commandItem('saveTimelineSvg'), commandItem('saveTimelinePng')] : []), commandItem('saveFindings')],
    savableItems(),
  ];
}

/** Its items are made as it opens, since they name the plots and tables that are then on the page. */
function LiveMenu({ trigger, sections }: { trigger: ReactElement; sections(): MenuItem[][] }): ReactNode {
  const [open, setOpen] = useState(false);
  return <Menu {...{ trigger, open }} onOpenChange={setOpen} sections={open ? sections() : []} />;
}

const menuButton = (label: string) => (
  <button type="button" className="button">
    {label} <ChevronDown size={13} aria-hidden />
  </button>
);

export function OpenMenu(): ReactNode {
  return (
    <Menu
      trigger={menuButton('Open')}
      sections={[
        [commandItem('openFiles'), commandItem('openFolder')],
        [commandItem('addRun'), commandItem('addRunFolder')],
        [commandItem('memoryBudget')],
      ]}
    />
  );
}

export function ExportMenu(): ReactNode {
  const { info } = useTrace();
  return <LiveMenu trigger={menuButton('Export')} sections={() => exportSections(info)} />;
}

/** On a phone, all that the header has no room for. */
export function MoreMenu(): ReactNode {
  const { info } = useTrace();
  const page = (['palette', 'present', 'openFiles', 'toggleTheme'] as const).map(commandItem);
  const withoutKeys = (items: MenuItem[]) => items.map((item) => ({ ...item, hint: undefined }));
  return (
    <LiveMenu
      sections={() => [page, ...exportSections(info)].map(withoutKeys)}
      trigger={
        <button type="button" className="icon-button" aria-label="More">
          <EllipsisVertical size={18} />
        </button>
      }
    />
  );
}
