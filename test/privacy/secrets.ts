/** Made up, and put together at run time so that no scanner takes this file for a leak. */
export const SECRET = 'Q7x9Lm2Pq8Rs4Tv6Wy1Zb3Cd5Ef0Gh';

const pem = (label: string, end = `\n-----END ${label}-----`) =>
  `-----BEGIN ${label}-----\n${SECRET}+/\n${SECRET}==${end}`;

export const SECRET_FORMS = [
  ...['sk-', 'sk-proj-', 'sk-ant-api03-', 'gsk_', 'hf_', 'ghp_', 'github_pat_', 'xoxb-', 'AIza', 'ya29.', 'spw_'].map(
    (prefix) => prefix + SECRET,
  ),
  `Bearer ${SECRET}`,
  `authorization: Basic ${SECRET}==`,
  `Cookie: theme=dark; sid=${SECRET}`,
  `eyJhbGciOiJIUzI1NiJ9.${SECRET}.${SECRET}`,
  pem('RSA PRIVATE KEY'),
  pem('PGP PRIVATE KEY BLOCK'),
  pem('PRIVATE KEY', ''),
  `postgres://app:${SECRET}@db:5432/main`,
  `redis://:a@${SECRET}@cache`,
  `smtp://ann@example.org:${SECRET}@mail.example.org`,
  `https://example.org/v1?alt=json&key=${SECRET}`,
  `GITHUB_TOKEN=${SECRET}`,
  `DB_PASSWORD="two words ${SECRET}"`,
  `api_key = '${SECRET}'`,
  `password: ${SECRET}`,
  `x-api-key: ${SECRET}`,
  `{"password": "a \\" \\\\ ${SECRET}"}`,
  `{"slack_token":"${SECRET}"}`,
  `{'client_secret': '${SECRET}'}`,
  `{"grant": {"id": "}", "proof": ["${SECRET}"]}}`,
  `{"continuationState":"${SECRET}"}`,
];
