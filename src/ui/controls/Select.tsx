import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';

export interface Option<T extends string> {
  value: T;
  label: string;
}

interface Props<T extends string> {
  label: string;
  value: T;
  options: Option<T>[];
  onChange(value: T): void;
}

/** `Label: value ▾`, over the browser's own list. */
export function Select<T extends string>({ label, value, options, onChange }: Props<T>): ReactNode {
  return (
    <span className="select">
      <span aria-hidden>
        <span className="muted">{label}</span> {options.find((option) => option.value === value)?.label}
      </span>
      <ChevronDown size={13} aria-hidden />
      <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as T)}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </span>
  );
}

/** A few choices side by side. */
export function Segmented<T extends string>({ label, value, options, onChange }: Props<T>): ReactNode {
  return (
    <fieldset className="segmented" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
