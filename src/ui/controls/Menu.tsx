import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

export interface MenuItem {
  label: string;
  hint?: string;
  /** Makes it a switch, which leaves the menu open. */
  checked?: boolean;
  disabled?: boolean;
  run(): void;
}

interface Props {
  trigger: ReactElement;
  /** Sections, with a rule between them. */
  sections: MenuItem[][];
  align?: 'start' | 'end';
  open?: boolean;
  onOpenChange?(open: boolean): void;
}

function Item({ label, hint, checked, disabled, run }: MenuItem): ReactNode {
  const text = (
    <>
      <span className="menu-check">{checked && <Check size={13} />}</span>
      <span className="clip">{label}</span>
      {hint && <span className="menu-hint clip">{hint}</span>}
    </>
  );
  return checked === undefined ? (
    <DropdownMenu.Item className="menu-item" disabled={disabled} onSelect={run}>
      {text}
    </DropdownMenu.Item>
  ) : (
    <DropdownMenu.CheckboxItem
      className="menu-item"
      checked={checked}
      onCheckedChange={run}
      onSelect={(event) => event.preventDefault()}
    >
      {text}
    </DropdownMenu.CheckboxItem>
  );
}

export function Menu({ trigger, sections, align = 'end', ...control }: Props): ReactNode {
  return (
    <DropdownMenu.Root modal={false} {...control}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {sections
            .filter((items) => items.length > 0)
            .map((items) => (
              <DropdownMenu.Group key={items[0].label} className="menu-section">
                {items.map((item) => (
                  <Item key={item.label} {...item} />
                ))}
              </DropdownMenu.Group>
            ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
