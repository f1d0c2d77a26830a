// Shows Relevo's pushes. It caches nothing and handles no request.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  const { id, title, body, path } = event.data.json();
  // With the tag, a push that arrives twice is shown once.
  event.waitUntil(self.registration.showNotification(title, { body, tag: id, data: path }));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(location.origin + event.notification.data));
});

// Another of the panel's tabs is left alone, because it may hold a half-filled form.
async function open(url) {
  const tabs = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const there = tabs.find((tab) => tab.url === url);
  await (there ? there.focus() : clients.openWindow(url));
}
