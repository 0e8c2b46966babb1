/** What is kept out of storage besides credentials. */
export interface PrivacyOptions {
  dropReasoning?: boolean;
  /** In bytes. */
  maxToolPayload?: number;
  maskPersonalData?: boolean;
  /** The sources of regular expressions. */
  maskPatterns?: string[];
}
