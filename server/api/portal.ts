import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Handler } from 'hono';
import { etag } from 'hono/etag';
import { getMimeType } from 'hono/utils/mime';
import { PORTAL_ROUTES } from '../../model/portal-routes.js';
import type { Api } from './context.js';

const FOLDER = join(import.meta.dirname, '../../portal');

/** Prompts and tool results are untrusted. Should one ever become markup, it can run nothing and load nothing. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

function fileHandler(name: string): Handler {
  const headers = {
    'Content-Type': getMimeType(name) ?? 'application/octet-stream',
    'Content-Security-Policy': POLICY,
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'no-referrer',
    'Cache-Control': 'no-cache',
  };
  const body = new Uint8Array(readFileSync(join(FOLDER, name)));
  return (context) => context.body(body, 200, headers);
}

/** The portal's files hold no data, so they need no key. Every view's URL answers with the one page. */
export function portalRoutes(app: Api): void {
  for (const name of readdirSync(FOLDER)) app.get(`/portal/${name}`, etag(), fileHandler(name));
  const page = fileHandler('index.html');
  for (const route of Object.values(PORTAL_ROUTES)) app.get(route, page);
}
