/** GET /api/admin/config */
export interface ConfigReport {
  file?: string;
  settings: {
    /** As a flag and as a key in the file. */
    name: string;
    variable: string;
    /** Null when it is not set. */
    value: unknown;
    source: 'default' | 'file' | 'variable' | 'flag';
  }[];
}
