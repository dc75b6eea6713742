import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";

/** A cache that lasts one sign-in, so that nothing one person read is shown to the next. */
export function QueryScope({ children }: { children: ReactNode }): ReactElement {
  const [client] = useState(newClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

function newClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The backend may be local, so having no network is no reason to wait. What leaves the screen
      // leaves the cache: an old verdict is never shown while the present one loads.
      queries: { networkMode: "always", retry: false, gcTime: 0 },
      // A mutation's variables can hold a passphrase, and it is never held back to be sent later.
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
}
