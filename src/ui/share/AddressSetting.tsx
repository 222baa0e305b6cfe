import { type ReactNode, useState } from 'react';
import { isLoopback } from '../../model/addresses';
import { choosePublicAddress, defaultAddress, usePublicAddress } from './publicAddress';

function AddressForm({ address, onDone }: { address?: string; onDone(): void }): ReactNode {
  const [problem, setProblem] = useState<string>();
  return (
    <form
      className="share-address-form"
      onSubmit={(event) => {
        event.preventDefault();
        try {
          choosePublicAddress(String(new FormData(event.currentTarget).get('address')));
          onDone();
        } catch (error) {
          setProblem((error as Error).message);
        }
      }}
    >
      <input
        name="address"
        inputMode="url"
        autoCapitalize="off"
        spellCheck={false}
        // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that was just pressed
        autoFocus
        aria-label="Public address of Strobe"
        aria-invalid={problem !== undefined}
        defaultValue={address}
        placeholder={defaultAddress() ?? 'https://example.org/strobe/'}
      />
      <button type="submit" className="button">
        Use it
      </button>
      <p className={problem ? 'share-warning' : 'muted'} role="status">
        {problem ?? 'A copy of Strobe that you trust, and that your receivers can reach. This browser remembers it.'}
      </p>
    </form>
  );
}

export function AddressSetting(): ReactNode {
  const address = usePublicAddress();
  const [isEditing, setEditing] = useState(false);
  if (isEditing) return <AddressForm address={address} onDone={() => setEditing(false)} />;
  const isLocal = !address || isLoopback(new URL(address));
  return (
    <p className={isLocal ? 'share-local' : 'muted'}>
      {address ? (
        <>
          Links open in the Strobe at <span className="share-address">{address}</span>
          {isLocal && ', which only this machine can reach'}.
        </>
      ) : (
        'This Strobe runs on your machine alone, so a link to it would open for nobody else. The HTML file opens anywhere.'
      )}{' '}
      <button type="button" className="link" onClick={() => setEditing(true)}>
        {address ? 'Change' : 'Set a public address'}
      </button>
    </p>
  );
}
