export const en = {
  new: {
    waiting: "Something waits for you in Aval",
    alert: "New alert in Aval",
    news: "News of your permit",
  },
  signInToSee: "Sign in to see.",
  waiting_one: "{{count}} check waits for you.",
  waiting_other: "{{count}} checks wait for you.",
  alerts_one: "{{count}} alert has not been acknowledged.",
  alerts_other: "{{count}} alerts have not been acknowledged.",
  ended: "Your sign-in has ended, so this screen can no longer tell you when something waits.",
  offer: "Turn on notifications",
  denied: "Notifications are blocked in this browser",
  unsupported: "No notifications in this browser",
};

export const ptBR: typeof en = {
  new: {
    waiting: "Algo espera por você no Aval",
    alert: "Novo alerta no Aval",
    news: "Novidade na sua permissão",
  },
  signInToSee: "Entre para ver.",
  waiting_one: "{{count}} verificação espera por você.",
  waiting_other: "{{count}} verificações esperam por você.",
  alerts_one: "{{count}} alerta está sem ciência.",
  alerts_other: "{{count}} alertas estão sem ciência.",
  ended: "Seu acesso terminou, então esta tela não pode mais avisar quando algo esperar por você.",
  offer: "Ativar notificações",
  denied: "Notificações bloqueadas neste navegador",
  unsupported: "Sem notificações neste navegador",
};
