import { createContext, type ReactElement, type ReactNode, use } from "react";
import { Modal as AriaModal, Dialog, Heading, ModalOverlay } from "react-aria-components";

interface Props {
  title: string;
  /** Beside the title, such as the mode label, which the backdrop dims on the page behind. */
  badge?: ReactNode;
  wide?: boolean;
  /** While a request is under way, closing would hide its outcome. */
  busy?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Drawn at the top of every dialog, which covers the page's own alerts and makes them inert. */
export const DialogAlerts = createContext<ReactNode>(null);

export function Modal({ title, badge, wide, busy, onClose, children }: Props): ReactElement {
  const alerts = use(DialogAlerts);
  return (
    <ModalOverlay className="scrim" isOpen isKeyboardDismissDisabled={busy} onOpenChange={onClose}>
      <AriaModal className="modal card" data-wide={wide}>
        <Dialog className="dialog">
          <div className="dialog-top" aria-live="assertive">
            {alerts}
          </div>
          <div className="dialog-title">
            <Heading slot="title">{title}</Heading>
            {badge}
          </div>
          {children}
        </Dialog>
      </AriaModal>
    </ModalOverlay>
  );
}
