import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { request, RequestFailure } from '../api/client.js';
import { signIn } from '../api/session.js';

const UNKNOWN_KEY = 'The collector does not know this key. Check that you copied all of it.';

export function SignIn(): ReactNode {
  const [key, setKey] = useState('');
  const [problem, setProblem] = useState<string>();

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    try {
      await request('/runs?limit=1', undefined, key.trim());
      signIn(key.trim());
    } catch (error) {
      // Anything else is a key with characters that no header can carry.
      setProblem(error instanceof RequestFailure && error.status !== 401 ? error.message : UNKNOWN_KEY);
    }
  }

  return (
    <form className="sign-in stack" onSubmit={submit}>
      <title>Sign in · Spanwake</title>
      <h1>Sign in</h1>
      <p className="soft">This collector needs a key that may read. It is kept in this browser until you sign out.</p>
      <label className="field">
        <input
          type="password"
          aria-label="Key"
          placeholder="Key"
          autoComplete="current-password"
          autoFocus
          required
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
      </label>
      {problem && (
        <p role="alert" className="well ink" data-tone="bad">
          {problem}
        </p>
      )}
      <button className="button primary">Sign in</button>
    </form>
  );
}
