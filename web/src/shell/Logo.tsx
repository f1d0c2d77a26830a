export function Mark({ size = 28 }: { size?: number }) {
  return (
    <svg width={size} height={size} viewBox="0 0 32 32" aria-hidden="true" style={{ flex: "none" }}>
      <rect width="32" height="32" rx="9" fill="var(--mantine-color-brand-6)" />
      <g fill="none" stroke="#fff" strokeWidth="3.4" strokeLinecap="round" strokeLinejoin="round">
        <path d="m8.5 10 5.5 6-5.5 6" opacity=".55" />
        <path d="m17.5 10 5.5 6-5.5 6" />
      </g>
    </svg>
  );
}

export function Logo() {
  return (
    <span style={{ display: "inline-flex", alignItems: "center", gap: 9, fontWeight: 650, letterSpacing: "-0.02em" }}>
      <Mark size={26} />
      <span style={{ fontSize: 18 }}>Relevo</span>
    </span>
  );
}
